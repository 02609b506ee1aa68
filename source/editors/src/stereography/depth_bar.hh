#pragma once

#include <QWidget>

#include <string>

namespace horopter::editors {

/// The strip under a picture.
class DepthBar : public QWidget {
public:
  DepthBar();

  void set_caption(const std::string &caption);
  const QString &caption() const { return caption_; }

protected:
  void paintEvent(QPaintEvent *event) override;

private:
  QString caption_;
};

} // namespace horopter::editors
