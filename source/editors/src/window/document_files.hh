#pragma once

#include "window/recovery.hh"

namespace horopter::editors {

/// Saving a shot or an edit, with all that keeps work from being lost.
class DocumentFiles : public QObject {
public:
  void save(bool asks_for_name, const std::function<void()> &saved = {});
  /// Asks about each copy in turn until one is taken. Returns whether there are any.
  bool offer_recovery(size_t skipped = 0);
  /// Runs `proceed` once there is no unsaved work, or the user has agreed to lose it.
  void after_saving(const std::function<void()> &proceed);
  /// For the window's title, with a star if it has changed.
  QString title() const;

  static void note_recent(const Path &file);

protected:
  struct Kind {
    /// As in "Shot".
    QString name;
    QString extension;
    /// What the context announces when the document changes.
    unsigned changes;
  };
  /// Runs as a job, and gives what then takes the open document's place.
  using Reader = std::function<Worker::Finish(const Progress &)>;

  DocumentFiles(QWidget &window, Context &context, AnyDraft &draft, Kind kind);

  /// Asks again about work that was done while it read.
  void load(const std::string &title, const Reader &read);
  /// The title of the job that opens such a document.
  std::string opening() const;

  /// Of the document as it now is, for any thread.
  virtual Recovery::Writer writer() const = 0;
  /// Reads a recovery copy, as unsaved changes to `origin`.
  virtual Reader recovering(const Path &copy, const Path &origin) = 0;
  /// A file that the document was made from, if any.
  virtual Path source() const = 0;

  QWidget &window_;
  Context &context_;

private:
  void save_to(const Path &file, const std::function<void()> &saved);

  AnyDraft &draft_;
  Kind kind_;
  Recovery recovery_;
  /// Of the draft's file, when that was last read or written here.
  std::filesystem::file_time_type file_date_;
  uint64_t dated_load_ = 0;
};

} // namespace horopter::editors
