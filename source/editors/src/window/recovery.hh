#pragma once

#include "window/context.hh"

class QLockFile;

namespace horopter::editors {

/// Keeps a copy of unsaved work on disk, a few seconds behind. A copy whose program is no longer running was
/// left by a crash.
class Recovery : public QObject {
public:
  struct Copy {
    Path shot;
    /// Where the user last saved it, if ever.
    Path origin;
    QString time;
  };

  explicit Recovery(Context &context);
  /// Removes this program's copy.
  ~Recovery() override;

  /// The newest that a crash has left.
  std::optional<Copy> find_orphan() const;
  /// Takes it as this program's own, so that it stays until the work is saved or discarded.
  void adopt(const Copy &orphan);
  static void remove(const Path &shot);

private:
  void claim(const Path &shot);
  void write();

  Context &context_;
  Path shot_;
  std::unique_ptr<QLockFile> lock_;
  QTimer delay_;
  std::optional<Worker> writer_;
};

} // namespace horopter::editors
