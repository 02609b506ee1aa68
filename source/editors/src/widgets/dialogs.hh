#pragma once

#include "base/error.hh"

#include <QString>

#include <functional>
#include <vector>

class QWidget;

// None of these waits: the answer comes through a callback, which is not called if the user backs out.
// What it throws is reported.

namespace horopter::editors {

/// `Name` is a file that may or may not exist, as for a pattern.
enum class Pick { File, Files, Folder, Name, Save };

struct FileRequest {
  Pick pick = Pick::File;
  QString title;
  /// As in "Shots (*.hshot);;All files (*)". A saved name with no extension takes its filter's first.
  QString filters = {};
  /// Empty, or a name alone, is in the folder last used.
  Path start = {};
};

/// Several come in order of name, whichever was clicked first, and so a left eye before its right.
void choose_files(QWidget *parent, const FileRequest &request,
                  std::function<void(const std::vector<Path> &)> chosen);

struct Answer {
  QString text;
  /// Empty for the answer that backs out.
  std::function<void()> act = {};
};

/// The first answer is the default.
void ask(QWidget *parent, const QString &question, const QString &detail, const std::vector<Answer> &answers);

/// Text to read or copy, with buttons beside Close.
void show_text(QWidget *parent, const QString &title, const QString &text,
               const std::vector<Answer> &extras = {});

inline QString to_qt(const Path &path)
{
  return QString::fromLocal8Bit(path.c_str());
}

inline Path to_path(const QString &text)
{
  return text.toLocal8Bit().toStdString();
}

/// Asks only about those that exist.
void after_confirming_replacement(QWidget *parent, std::vector<Path> files,
                                  const std::function<void()> &write);

} // namespace horopter::editors
