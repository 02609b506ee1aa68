#pragma once

#include "window/worker.hh"

class QWidget;

namespace horopter::editors {

/// Unless it may replace files, it throws image::WouldReplace before it does.
using WritingTask = std::function<Worker::Finish(bool may_replace, const Progress &)>;

/// Has `start` run the task. If that would replace files, asks the user, and has it run again.
void write_with_consent(QWidget &window, const std::function<void(const Worker::Task &)> &start,
                        const WritingTask &write);

} // namespace horopter::editors
