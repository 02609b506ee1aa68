#include "widgets/search_popup.hh"

#include "widgets/theme.hh"
#include "window/worker.hh"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QScreen>

namespace horopter::editors {

namespace {

class SearchPopup : public QFrame {
public:
  SearchPopup(QWidget *parent, std::vector<SearchEntry> entries)
      : QFrame(parent, Qt::Popup), entries_(std::move(entries)), text_(new QLineEdit), list_(new QListWidget)
  {
    setAttribute(Qt::WA_DeleteOnClose);
    setObjectName("search");
    text_->addAction(icon("search"), QLineEdit::LeadingPosition);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(5, 5, 5, 5);
    layout->addWidget(text_);
    layout->addWidget(list_);
    resize(340, 320);
    connect(text_, &QLineEdit::textChanged, this, [this] { fill(); });
    connect(text_, &QLineEdit::returnPressed, this, [this] { run(); });
    connect(list_, &QListWidget::itemClicked, this, [this] { run(); });
    fill();
    text_->setFocus();
  }

protected:
  void keyPressEvent(QKeyEvent *event) override
  {
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
      QApplication::sendEvent(list_, event);
    }
    else {
      QFrame::keyPressEvent(event);
    }
  }

private:
  void fill()
  {
    const QString wanted = text_->text().trimmed();
    const auto rank_of = [&](const SearchEntry &entry) {
      return entry.text.compare(wanted, Qt::CaseInsensitive) == 0 ? 0
             : entry.text.startsWith(wanted, Qt::CaseInsensitive) ? 1
             : entry.text.contains(wanted, Qt::CaseInsensitive)   ? 2
             : entry.help.contains(wanted, Qt::CaseInsensitive)   ? 3
                                                                  : 4;
    };
    list_->clear();
    for (int rank = 0; rank < 4; rank++) {
      for (const auto &[index, entry] : std::views::enumerate(entries_)) {
        if (rank_of(entry) == rank) {
          auto *item = new QListWidgetItem(entry.text, list_);
          item->setToolTip(entry.help);
          item->setData(Qt::UserRole, int(index));
        }
      }
    }
    if (list_->count() == 0) {
      (new QListWidgetItem("Nothing here matches", list_))->setFlags(Qt::NoItemFlags);
    }
    else {
      list_->setCurrentRow(0);
    }
  }

  void run()
  {
    if (const QListWidgetItem *item = list_->currentItem(); item && item->flags() != Qt::NoItemFlags) {
      run_on_ui_thread(parentWidget(), entries_[item->data(Qt::UserRole).toInt()].run);
      close();
    }
  }

  std::vector<SearchEntry> entries_;
  QLineEdit *text_;
  QListWidget *list_;
};

} // namespace

void open_search(QWidget *parent, std::vector<SearchEntry> entries)
{
  auto *popup = new SearchPopup(parent, std::move(entries));
  const QRect room = parent->screen()->availableGeometry().adjusted(0, 0, -popup->width(), -popup->height());
  const QPoint wanted = QCursor::pos() - QPoint(30, 15);
  popup->move(qBound(room.left(), wanted.x(), room.right()), qBound(room.top(), wanted.y(), room.bottom()));
  popup->show();
}

} // namespace horopter::editors
