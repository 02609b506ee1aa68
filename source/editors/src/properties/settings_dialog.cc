#include "properties/settings_dialog.hh"

#include "properties/form.hh"
#include "widgets/theme.hh"
#include "window/worker.hh"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>

namespace horopter::editors {

namespace {

QLabel *paragraph(const QString &text, const QColor &color)
{
  auto *label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setStyleSheet("padding: 2px 6px; color: " + color.name());
  return label;
}

} // namespace

QWidget *open_settings_dialog(QWidget *parent, rna::Box settings, const QString &button,
                              std::function<void(const rna::Box &)> accept,
                              std::function<Sections(const BindingPointer &)> arrange)
{
  const auto edited = std::make_shared<rna::Box>(std::move(settings));
  auto *dialog = new QDialog(parent->window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(qt(edited->type()->label));
  if (!arrange) {
    arrange = [](const BindingPointer &binding) { return sections_of(binding, "", ""); };
  }
  Form *form = settings_form(edited->edit(), [edited] {}, std::move(arrange));
  QLabel *fault = paragraph({}, color::fault);
  fault->hide();
  auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(button, QDialogButtonBox::AcceptRole)->setObjectName("accept");

  auto *layout = new QVBoxLayout(dialog);
  layout->addWidget(paragraph(qt(edited->type()->help), color::muted));
  layout->addWidget(form->scrolled(), 1);
  layout->addWidget(fault);
  layout->addWidget(buttons);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=, accept = std::move(accept)] {
    try {
      accept(rna::Box(edited->ref()));
      dialog->accept();
    }
    catch (const std::exception &error) {
      fault->setText(error.what());
      fault->show();
    }
  });
  dialog->resize(560,
                 std::min(form->sizeHint().height() + 120, parent->screen()->availableSize().height() - 80));
  dialog->open();
  return dialog;
}

void remember_settings(rna::ConstRef settings)
{
  QSettings store;
  store.beginGroup(settings.type->name);
  rna::for_each_value(settings, [&](const std::string &path, const rna::Property &, const rna::Value &value) {
    store.setValue(path, qt(rna::to_text(value)));
  });
}

void recall_settings(rna::Ref settings)
{
  QSettings store;
  store.beginGroup(settings.type->name);
  for (const QString &key : store.childKeys()) {
    const std::string path = key.toStdString();
    if (rna::has_path(settings, path)) {
      attempt([&] {
        rna::set(settings, path,
                 rna::property(settings, path).parse(store.value(key).toString().toStdString()));
      });
    }
  }
}

} // namespace horopter::editors
