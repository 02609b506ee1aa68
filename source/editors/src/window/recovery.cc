#include "window/recovery.hh"

#include "base/files.hh"
#include "io/shot_file.hh"
#include "widgets/dialogs.hh"

#include <QDir>
#include <QLockFile>
#include <QStandardPaths>
#include <QUuid>

namespace horopter::editors {

namespace {

QDir folder()
{
  return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
}

Path origin_file(Path shot)
{
  return shot.replace_extension(".origin");
}

/// Null if a running program holds it.
std::unique_ptr<QLockFile> lock_for(Path shot)
{
  auto lock = std::make_unique<QLockFile>(to_qt(shot.replace_extension(".lock")));
  lock->setStaleLockTime(0);
  return lock->tryLock() ? std::move(lock) : nullptr;
}

} // namespace

Recovery::Recovery(Context &context) : context_(context), writer_(std::in_place)
{
  folder().mkpath(".");
  claim(to_path(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".hshot")));
  delay_.setSingleShot(true);
  delay_.setInterval(std::chrono::seconds(2));
  connect(&delay_, &QTimer::timeout, this, [this] { write(); });
  context.observe(this, changed::shot, [this] {
    if (!context_.document().is_modified()) {
      write();
    }
    else if (!delay_.isActive()) {
      delay_.start();
    }
  });
}

Recovery::~Recovery()
{
  writer_.reset();
  remove(shot_);
}

void Recovery::claim(const Path &shot)
{
  shot_ = shot;
  lock_ = lock_for(shot);
}

void Recovery::write()
{
  writer_->post(this, [copy = shot_, shot = context_.shot_to_save(), origin = context_.file(),
                       is_needed = context_.document().is_modified()](const Progress &) {
    if (is_needed) {
      write_file(origin_file(copy), origin.native());
      io::write_shot(shot, copy);
    }
    else {
      remove(copy);
    }
    return Worker::Finish();
  });
}

std::optional<Recovery::Copy> Recovery::find_orphan() const
{
  for (const QFileInfo &file : folder().entryInfoList({"*.hshot"}, QDir::Files, QDir::Time)) {
    const Path shot = to_path(file.filePath());
    if (shot != shot_ && lock_for(shot)) {
      return Copy{shot, std::filesystem::exists(origin_file(shot)) ? read_file(origin_file(shot)) : "",
                  file.lastModified().toString("d MMMM, hh:mm")};
    }
  }
  return std::nullopt;
}

void Recovery::adopt(const Copy &orphan)
{
  writer_.emplace();
  remove(shot_);
  claim(orphan.shot);
}

void Recovery::remove(const Path &shot)
{
  QFile::remove(to_qt(shot));
  QFile::remove(to_qt(origin_file(shot)));
}

} // namespace horopter::editors
