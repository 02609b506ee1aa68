#include "stereography/depth_bar.hh"

#include "widgets/theme.hh"

#include <QPainter>

namespace horopter::editors {

DepthBar::DepthBar()
{
  setObjectName("depth_bar");
  setFixedHeight(26);
}

void DepthBar::set_caption(const std::string &caption)
{
  if (std::exchange(caption_, qt(caption)) != caption_) {
    update();
  }
}

void DepthBar::paintEvent(QPaintEvent * /*event*/)
{
  QPainter painter(this);
  painter.fillRect(rect(), color::panel);
  painter.setPen(color::muted);
  painter.drawText(rect().adjusted(10, 0, -10, 0), Qt::AlignVCenter, caption_);
}

} // namespace horopter::editors
