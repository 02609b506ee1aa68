#include "window/recovery.hh"

#include "base/files.hh"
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

Path origin_file(Path file)
{
  return file.replace_extension(".origin");
}

/// Null if a running program holds it.
std::unique_ptr<QLockFile> lock_for(Path file)
{
  auto lock = std::make_unique<QLockFile>(to_qt(file.replace_extension(".lock")));
  lock->setStaleLockTime(0);
  return lock->tryLock() ? std::move(lock) : nullptr;
}

} // namespace

Recovery::Recovery(Context &context, const AnyDraft &draft, unsigned changes, QString extension,
                   std::function<Writer()> writer)
    : draft_(draft), extension_(std::move(extension)), make_writer_(std::move(writer)), writer_(std::in_place)
{
  folder().mkpath(".");
  claim(to_path(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + extension_)));
  delay_.setSingleShot(true);
  delay_.setInterval(std::chrono::seconds(2));
  connect(&delay_, &QTimer::timeout, this, [this] { write(); });
  context.observe(this, changes, [this] {
    if (!draft_.is_modified()) {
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
  remove(copy_);
}

void Recovery::claim(const Path &file)
{
  copy_ = file;
  lock_ = lock_for(file);
}

void Recovery::write()
{
  writer_->post(this, [copy = copy_, save = make_writer_(), origin = draft_.file(),
                       is_needed = draft_.is_modified()](const Progress &) {
    if (is_needed) {
      write_file(origin_file(copy), origin.native());
      save(copy);
    }
    else {
      remove(copy);
    }
    return Worker::Finish();
  });
}

std::vector<Recovery::Copy> Recovery::orphans() const
{
  std::vector<Copy> found;
  for (const QFileInfo &info : folder().entryInfoList({"*" + extension_}, QDir::Files, QDir::Time)) {
    const Path file = to_path(info.filePath());
    if (file != copy_ && lock_for(file)) {
      found.push_back({file, std::filesystem::exists(origin_file(file)) ? read_file(origin_file(file)) : "",
                       info.lastModified().toString("d MMMM, hh:mm")});
    }
  }
  return found;
}

void Recovery::adopt(const Copy &orphan)
{
  writer_.emplace();
  remove(copy_);
  claim(orphan.file);
}

void Recovery::remove(const Path &file)
{
  QFile::remove(to_qt(file));
  QFile::remove(to_qt(origin_file(file)));
}

} // namespace horopter::editors
