#pragma once

#include "properties/binding.hh"

#include <QString>

class QWidget;

namespace horopter::editors {

/// Asks for the values of a described struct, and hands them to `accept`. If that throws, the dialog shows
/// why and stays open. The type's label is the title, and its help the introduction.
QWidget *open_settings_dialog(QWidget *parent, rna::Box settings, const QString &button,
                              std::function<void(const rna::Box &)> accept,
                              std::function<Sections(const BindingPointer &)> arrange = {});

/// Keep a struct's values between runs of the app.
void remember_settings(rna::ConstRef settings);
void recall_settings(rna::Ref settings);

} // namespace horopter::editors
