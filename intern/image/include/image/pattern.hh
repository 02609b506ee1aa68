#pragma once

#include "base/error.hh"
#include "optics/eye.hh"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace horopter::image {

/// A path in which %V is `left` or `right`, %v is `l` or `r`, and #### or %04d is the frame.
/// A folder or an input that exists under such a name is taken as it stands, and %% is a percent sign.
class Pattern {
public:
  /// For an output the file's own name is always a pattern.
  enum class Use { Input, Output };

  explicit Pattern(const Path &path, Use use = Use::Output);

  bool has_eye() const;
  bool has_frame() const;

  /// Without an eye, %V and %v are `mono` and `m`.
  Path path(int frame, std::optional<optics::Eye> eye = std::nullopt) const;
  /// The frames whose files exist, in order.
  std::vector<int> existing_frames(std::optional<optics::Eye> eye = std::nullopt) const;

private:
  struct Piece {
    enum class Kind { Text, Eye, EyeLetter, Frame } kind = Kind::Text;
    std::string text = {};
    int digits = 0;
  };

  static std::vector<Piece> parse(const std::string &name);
  static std::string expand(std::span<const Piece> pieces, int frame, std::optional<optics::Eye> eye);
  bool has(Piece::Kind kind) const;

  /// The pieces of each folder's name, and last of the file's.
  std::vector<std::vector<Piece>> names_;
};

} // namespace horopter::image
