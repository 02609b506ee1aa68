#include "widgets/dialogs.hh"

#include "base/files.hh"
#include "window/worker.hh"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>

#include <fmt/ranges.h>

namespace horopter::editors {

namespace {

QFileDialog::FileMode file_mode(Pick pick)
{
  switch (pick) {
    case Pick::File:
      return QFileDialog::ExistingFile;
    case Pick::Files:
      return QFileDialog::ExistingFiles;
    case Pick::Folder:
      return QFileDialog::Directory;
    default:
      return QFileDialog::AnyFile;
  }
}

QString first_extension(const QString &filter)
{
  return QRegularExpression(R"(\*\.(\w+))").match(filter).captured(1);
}

} // namespace

void choose_files(QWidget *parent, const FileRequest &request,
                  std::function<void(const std::vector<Path> &)> chosen)
{
  auto *dialog = new QFileDialog(parent->window(), request.title, QSettings().value("folder").toString(),
                                 request.filters);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(file_mode(request.pick));
  if (request.pick == Pick::Save) {
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(first_extension(request.filters));
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [dialog](const QString &filter) { dialog->setDefaultSuffix(first_extension(filter)); });
  }
  if (!request.start.empty()) {
    dialog->selectFile(to_qt(request.start));
  }
  QObject::connect(dialog, &QDialog::accepted, parent, [dialog, parent, request, chosen = std::move(chosen)] {
    std::vector<Path> paths;
    for (const QString &name : dialog->selectedFiles()) {
      paths.push_back(to_path(name));
    }
    std::ranges::sort(paths);
    QSettings().setValue("folder", to_qt(paths.front().parent_path()));
    // Qt adds no ending to a name with a dot, such as shot_v1.2.
    const std::string ending = "." + first_extension(request.filters).toStdString();
    if (request.pick == Pick::Save && request.filters.count('*') == 1 &&
        lowercase_extension(paths.front()) != ending) {
      paths.front() += ending;
      run_on_ui_thread(parent, [=] { after_confirming_replacement(parent, paths, [=] { chosen(paths); }); });
      return;
    }
    run_on_ui_thread(parent, [chosen, paths] { chosen(paths); });
  });
  dialog->resize(820, 520);
  dialog->open();
}

void after_confirming_replacement(QWidget *parent, std::vector<Path> files,
                                  const std::function<void()> &write)
{
  std::error_code unreadable;
  std::erase_if(files, [&](const Path &file) { return !std::filesystem::exists(file, unreadable); });
  if (files.empty()) {
    write();
    return;
  }
  constexpr size_t most_listed = 6;
  ask(parent, files.size() == 1 ? "Replace this file?" : QString("Replace these %1 files?").arg(files.size()),
      to_qt(fmt::format("{}{}", fmt::join(files | std::views::take(most_listed), "\n"),
                        files.size() > most_listed ? "\n…" : "")),
      {{"Replace", write}, {"Cancel"}});
}

void ask(QWidget *parent, const QString &question, const QString &detail, const std::vector<Answer> &answers)
{
  auto *box = new QMessageBox(QMessageBox::NoIcon, "Horopter", question, {}, parent->window());
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(question + "\n\n" + detail);
  for (const Answer &answer : answers) {
    const bool is_first = &answer == answers.data();
    QPushButton *button = box->addButton(answer.text, !answer.act ? QMessageBox::RejectRole
                                                      : is_first  ? QMessageBox::AcceptRole
                                                                  : QMessageBox::DestructiveRole);
    QObject::connect(button, &QPushButton::clicked, parent,
                     [parent, act = answer.act] { run_on_ui_thread(parent, act); });
    if (is_first) {
      box->setDefaultButton(button);
    }
  }
  box->open();
}

void show_text(QWidget *parent, const QString &title, const QString &text, const std::vector<Answer> &extras)
{
  auto *dialog = new QDialog(parent->window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  auto *view = new QPlainTextEdit;
  view->setPlainText(text);
  view->setReadOnly(true);
  view->setFont(QFont(QStringList{"Source Code Pro", "monospace"}, 9));
  auto *buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  for (const Answer &extra : extras) {
    QObject::connect(buttons->addButton(extra.text, QDialogButtonBox::ActionRole), &QPushButton::clicked,
                     parent, [act = extra.act] { attempt(act); });
  }
  auto *layout = new QVBoxLayout(dialog);
  layout->addWidget(view);
  layout->addWidget(buttons);
  const int lines = std::clamp(int(text.count('\n')) + 3, 8, 28);
  dialog->resize(780, lines * view->fontMetrics().lineSpacing() + 70);
  dialog->show();
}

} // namespace horopter::editors
