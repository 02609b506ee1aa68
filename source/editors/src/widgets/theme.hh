#pragma once

#include <QColor>
#include <QIcon>
#include <QString>

#include <string_view>

namespace horopter::editors {

namespace color {
inline constexpr QColor gap{0x15, 0x16, 0x19};
inline constexpr QColor well{0x1c, 0x1e, 0x21};
inline constexpr QColor panel{0x25, 0x27, 0x2b};
inline constexpr QColor stripe{0x28, 0x2a, 0x2f};
inline constexpr QColor header{0x2e, 0x30, 0x35};
inline constexpr QColor outline{0x3a, 0x3d, 0x44};
inline constexpr QColor control{0x41, 0x44, 0x4b};
inline constexpr QColor hover{0x50, 0x54, 0x5c};
inline constexpr QColor disabled{0x6d, 0x72, 0x7c};
inline constexpr QColor muted{0xa4, 0xa9, 0xb3};
inline constexpr QColor text{0xdd, 0xe0, 0xe5};
inline constexpr QColor accent{0x43, 0x76, 0xbd};
inline constexpr QColor selection{0x33, 0x4d, 0x75};
inline constexpr QColor active{0xf5, 0xae, 0x5e};
inline constexpr QColor keyframe{0xe8, 0xcd, 0x6a};
inline constexpr QColor good{0x7f, 0xcf, 0x9a};
inline constexpr QColor fault{0xf0, 0x71, 0x6b};
} // namespace color

/// Styles the whole application.
void apply_theme();

/// A file of release/icons, by its stem.
QIcon icon(std::string_view name);

inline QString qt(std::string_view text)
{
  return QString::fromUtf8(text);
}

} // namespace horopter::editors
