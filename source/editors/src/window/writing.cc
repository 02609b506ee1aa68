#include "window/writing.hh"

#include "image/delivery.hh"
#include "widgets/dialogs.hh"

namespace horopter::editors {

void write_with_consent(QWidget &window, const std::function<void(const Worker::Task &)> &start,
                        const WritingTask &write)
{
  start([&window, start, write](const Progress &progress) -> Worker::Finish {
    try {
      return write(false, progress);
    }
    catch (const image::WouldReplace &refusal) {
      return [&window, start, write, files = refusal.files] {
        after_confirming_replacement(&window, files, [start, write] { start(std::bind_front(write, true)); });
      };
    }
  });
}

} // namespace horopter::editors
