#pragma once

namespace horopter::editors {

/// Where a change stands in a drag, all of which is one step of undo. A lone change is Finished.
enum class Gesture { Moving, Finished, Abandoned };

} // namespace horopter::editors
