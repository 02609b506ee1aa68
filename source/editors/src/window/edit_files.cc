#include "window/edit_files.hh"

#include "io/edit_file.hh"
#include "operators/edit.hh"

namespace horopter::editors {

EditFiles::EditFiles(QWidget &window, Context &context)
    : DocumentFiles(window, context, context.sequence, {"Edit", ".hedit", changed::sequence})
{
}

void EditFiles::start_new()
{
  after_saving([this] {
    list_.clear();
    context_.replace_sequence({}, operators::make_media(), {});
  });
}

DocumentFiles::Reader EditFiles::reading(const Path &file, const Path &origin, bool is_modified)
{
  return [=, this](const Progress &progress) -> Worker::Finish {
    return [=, this, open = operators::open_edit({{file}}, true, progress)] {
      list_ = io::is_edit(file) ? Path() : file;
      context_.replace_sequence(open.edit, open.media, origin, is_modified);
      if (!is_modified) {
        note_recent(file);
      }
    };
  };
}

void EditFiles::open(const Path &file)
{
  const Path whole = std::filesystem::absolute(file);
  after_saving(
      [=, this] { load(opening(), reading(whole, io::is_edit(file) ? whole : Path(), !io::is_edit(file))); });
}

Recovery::Writer EditFiles::writer() const
{
  return [edit = context_.sequence.state()](const Path &path) { operators::save_edit(edit, path); };
}

} // namespace horopter::editors
