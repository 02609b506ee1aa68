#include "window/document_files.hh"

#include "base/log.hh"
#include "widgets/dialogs.hh"

#include <QSettings>

namespace horopter::editors {

namespace {

constexpr int most_recent_files = 12;

/// The earliest there is, for a file that is gone.
std::filesystem::file_time_type date_of(const Path &file)
{
  std::error_code gone;
  return std::filesystem::last_write_time(file, gone);
}

} // namespace

DocumentFiles::DocumentFiles(QWidget &window, Context &context, AnyDraft &draft, Kind kind)
    : window_(window),
      context_(context),
      draft_(draft),
      kind_(std::move(kind)),
      recovery_(context, draft, kind_.changes, kind_.extension, [this] { return writer(); })
{
  context.observe(this, kind_.changes, [this] {
    if (std::exchange(dated_load_, draft_.loads()) != draft_.loads()) {
      file_date_ = date_of(draft_.file());
    }
  });
}

void DocumentFiles::note_recent(const Path &file)
{
  QStringList recent = QSettings().value("recent").toStringList();
  recent.prepend(to_qt(std::filesystem::absolute(file).lexically_normal()));
  recent.removeDuplicates();
  QSettings().setValue("recent", recent.mid(0, most_recent_files));
}

QString DocumentFiles::title() const
{
  const Path name = !draft_.file().empty() ? draft_.file().filename()
                    : source().empty()     ? "Untitled"
                                           : source().stem();
  return (draft_.is_modified() ? "* " : "") + to_qt(name);
}

std::string DocumentFiles::opening() const
{
  return "Opening the " + kind_.name.toLower().toStdString();
}

void DocumentFiles::after_saving(const std::function<void()> &proceed)
{
  if (!draft_.is_modified()) {
    proceed();
    return;
  }
  const QString name =
      draft_.file().empty() ? "this " + kind_.name.toLower() : to_qt(draft_.file().filename());
  ask(&window_, "Save the changes to " + name + "?", "They will be lost otherwise.",
      {{"Save", [this, proceed] { save(false, proceed); }}, {"Don't Save", proceed}, {"Cancel"}});
}

void DocumentFiles::load(const std::string &title, const Reader &read)
{
  context_.jobs.start(title, [this, read, changes = draft_.changes()](const Progress &progress) {
    return [this, changes, install = read(progress)] {
      draft_.changes() == changes ? install() : after_saving(install);
    };
  });
}

void DocumentFiles::save(bool asks_for_name, const std::function<void()> &saved)
{
  const auto write = [this, saved](const std::vector<Path> &files) { save_to(files.front(), saved); };
  if (!asks_for_name && !draft_.file().empty()) {
    const auto replace = [this, saved] { save_to(draft_.file(), saved); };
    if (std::error_code gone; !exists(draft_.file(), gone) || date_of(draft_.file()) == file_date_) {
      replace();
      return;
    }
    ask(&window_, to_qt(draft_.file().filename()) + " was changed by another program.",
        "Saving over it loses those changes.",
        {{"Save As…", [this, saved] { save(true, saved); }}, {"Replace", replace}, {"Cancel"}});
    return;
  }
  const Path suggested =
      (source().empty() ? Path("untitled") : source()).replace_extension(to_path(kind_.extension));
  choose_files(&window_,
               {Pick::Save, "Save " + kind_.name,
                QString("Horopter %1s (*%2)").arg(kind_.name.toLower(), kind_.extension),
                draft_.file().empty() ? suggested : draft_.file()},
               write);
}

void DocumentFiles::save_to(const Path &file, const std::function<void()> &saved)
{
  draft_.end_gesture();
  Worker::Finish finish = [this, file, saved, revision = draft_.revision(), loads = draft_.loads()] {
    note_recent(file);
    inform("Saved {}", file);
    if (loads == draft_.loads()) {
      draft_.mark_saved(file, revision);
      file_date_ = date_of(file);
      // Work that was done meanwhile is still unsaved.
      if (saved) {
        after_saving(saved);
      }
    }
  };
  context_.jobs.start_writing("Saving the " + kind_.name.toLower().toStdString(),
                              [file, finish, write = writer()](const Progress &) {
                                write(file);
                                return finish;
                              });
}

bool DocumentFiles::offer_recovery(size_t skipped)
{
  const std::vector<Recovery::Copy> copies = recovery_.orphans();
  if (skipped >= copies.size()) {
    return false;
  }
  const Recovery::Copy &copy = copies[skipped];
  const auto recover = [this, copy] {
    context_.jobs.cancel(opening());
    load("Recovering the " + kind_.name.toLower().toStdString(),
         [this, copy, read = recovering(copy.file, copy.origin)](const Progress &progress) -> Worker::Finish {
           return [this, copy, install = read(progress)] {
             recovery_.adopt(copy);
             install();
           };
         });
  };
  const QString name = copy.origin.empty() ? "an untitled " + kind_.name.toLower() : to_qt(copy.origin);
  std::vector<Answer> answers{{"Recover", [this, recover] { after_saving(recover); }},
                              {"Discard",
                               [this, copy, skipped] {
                                 Recovery::remove(copy.file);
                                 offer_recovery(skipped);
                               }},
                              {"Later"}};
  if (skipped + 1 < copies.size()) {
    answers.push_back({"Older Work", [this, skipped] { offer_recovery(skipped + 1); }});
  }
  ask(&window_, "Recover unsaved work?",
      "Horopter did not close properly. It kept the changes to " + name + " as of " + copy.time + ".",
      answers);
  return true;
}

} // namespace horopter::editors
