#pragma once

#include "window/document_files.hh"

namespace horopter::editors {

class EditFiles : public DocumentFiles {
public:
  EditFiles(QWidget &window, Context &context);

  void start_new();
  /// An edit, or an edit decision list.
  void open(const Path &file);

private:
  Reader reading(const Path &file, const Path &origin, bool is_modified);
  Recovery::Writer writer() const override;
  Reader recovering(const Path &copy, const Path &origin) override { return reading(copy, origin, true); }
  Path source() const override { return list_; }

  /// The edit decision list that the edit came from.
  Path list_;
};

} // namespace horopter::editors
