#pragma once

#include "window/context.hh"

class QLockFile;

namespace horopter::editors {

/// Keeps a copy of unsaved work on disk, a few seconds behind. A copy whose program is no longer running was
/// left by a crash.
class Recovery : public QObject {
public:
  struct Copy {
    Path file;
    /// Where the user last saved it, if ever.
    Path origin;
    QString time;
  };

  using Writer = std::function<void(const Path &)>;

  /// `changes` are those that the context announces for the draft. `writer` takes the document as it then is.
  Recovery(Context &context, const AnyDraft &draft, unsigned changes, QString extension,
           std::function<Writer()> writer);
  /// Removes this program's copy.
  ~Recovery() override;

  /// Those that crashes have left, the newest first.
  std::vector<Copy> orphans() const;
  /// Takes it as this program's own, so that it stays until the work is saved or discarded.
  void adopt(const Copy &orphan);
  static void remove(const Path &file);

private:
  void claim(const Path &file);
  void write();

  const AnyDraft &draft_;
  QString extension_;
  std::function<Writer()> make_writer_;
  Path copy_;
  std::unique_ptr<QLockFile> lock_;
  QTimer delay_;
  std::optional<Worker> writer_;
};

} // namespace horopter::editors
