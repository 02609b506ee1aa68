#include "dna/pictures.hh"
#include "dna/shot.hh"

namespace horopter::rna {

namespace {

template<typename Enum> std::vector<EnumItem> items_of(std::span<const image::Choice<Enum>> choices)
{
  static const std::map<std::string, std::string> labels{{"h264", "H.264"},
                                                         {"h265", "H.265"},
                                                         {"prores", "ProRes"},
                                                         {"zip", "ZIP"},
                                                         {"piz", "PIZ"},
                                                         {"dwaa", "DWAA"},
                                                         {"v-interlace", "Vertical Interlace"},
                                                         {"side-by-side", "Side by Side"},
                                                         {"side-by-side-half", "Side by Side, Half"},
                                                         {"cross-eyed", "Cross-Eyed"},
                                                         {"top-bottom", "Top and Bottom"},
                                                         {"top-bottom-half", "Top and Bottom, Half"}};
  std::vector<EnumItem> items;
  for (const image::Choice<Enum> &choice : choices) {
    const auto label = labels.find(choice.name);
    items.push_back({choice.name, label == labels.end() ? "" : label->second, choice.help});
  }
  return items;
}

} // namespace

void describe(Builder<image::DisplaySettings> &type)
{
  using T = image::DisplaySettings;
  type.add("mode", &T::mode)
      .one_of(items_of(image::display_mode_choices()))
      .explain("How the two eyes share one picture");
  type.add("glasses", &T::glasses)
      .one_of(items_of(image::glasses_choices()))
      .explain("The filters of anaglyph glasses");
  type.add("method", &T::method)
      .one_of(items_of(image::anaglyph_method_choices()))
      .explain("How an anaglyph trades colour for comfort");
  type.add("swap_eyes", &T::swap_eyes).fixed().explain("For displays that take the eyes the other way round");
}

void describe(Builder<image::SourceSettings> &type)
{
  using T = image::SourceSettings;
  type.add("layout", &T::layout)
      .one_of(items_of(image::display_mode_choices()))
      .explain("How one file holds both eyes, if it does not say so itself");
  type.add("swap_eyes", &T::swap_eyes).fixed().explain("For a file whose eyes are the wrong way round");
  type.add("color_space", &T::color_space)
      .explain("An OpenColorIO colour space; empty is sRGB for whole numbers and linear Rec.709 for floats");
}

void describe(Builder<image::ColorSettings> &type)
{
  using T = image::ColorSettings;
  type.add("view", &T::view)
      .labelled("View Transform")
      .explain("An OpenColorIO view; Standard is the plain sRGB curve");
  type.add("exposure", &T::exposure)
      .fixed()
      .range(-32, 32)
      .soft(-10, 10)
      .explain("In stops, before the view");
}

void describe(Builder<image::OutputSettings> &type)
{
  using T = image::OutputSettings;
  type.add("display", &T::display).explain("Packs both eyes into one picture, as `--to` does");
  type.add("color", &T::color).explain("For all files but those of linear light, such as OpenEXR");
  type.add("bit_depth", &T::bit_depth)
      .fixed()
      .range(0, 32)
      .explain("8, 10, 12, 16 or 32; 0 is what is usual for the file type");
  type.add("quality", &T::quality).fixed().range(1, 100).explain("Of JPEG files and movies");
  type.add("codec", &T::codec).one_of(items_of(image::codec_choices())).explain("Of movies");
  type.add("exr_compression", &T::exr_compression)
      .labelled("EXR Compression")
      .one_of(items_of(image::exr_compression_choices()))
      .explain("Of OpenEXR files");
}

} // namespace horopter::rna
