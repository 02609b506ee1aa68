#include "binding.hh"

#include "operators/edit_depth.hh"

namespace horopter::python {

namespace {

using dna::Edit;
using Media = const operators::MediaPointer &;
/// With a strip's name, or with what was done.
using Changed = std::pair<Edit, std::string>;

void bind_files(nb::module_ &module)
{
  nb::class_<operators::MediaPointer>(module, "Media")
      .def_static("make", [] { return operators::make_media(); })
      .def("refresh", [](Media media) { media->refresh(); });
  module.def("is_edit_input", operators::is_edit_input);
  module.def(
      "open_edit",
      [](const std::vector<Path> &files, const Assignments &assignments, Watched progress) {
        operators::OpenEdit open = operators::open_edit({files, assignments}, false, progress);
        return std::pair(std::move(open.edit), std::move(open.media));
      },
      WithoutGil());
  module.def(
      "import_edl",
      [](const Path &list, const Path &folder, float fps, Media media, Watched progress) {
        return operators::import_edl(list, {folder, fps}, *media, progress);
      },
      WithoutGil());
  module.def("save_edit", operators::save_edit, WithoutGil());
  module.def(
      "edit_info", [](const Edit &edit, Media media) { return operators::edit_info(edit, *media).dump(); },
      WithoutGil());
  module.def("render_edit", operators::render_edit, WithoutGil());
  module.def("preview_edit", operators::preview_edit, WithoutGil());
  module.def("check_edit", operators::check_edit, WithoutGil());
}

void bind_strips(nb::module_ &module)
{
  module.def(
      "add_strip",
      [](Edit edit, Media media, const Assignments &strip, std::optional<int> start,
         const std::vector<int> &frames, Text wanted, Watched progress) {
        const auto added = assigned<dna::Strip>(strip);
        media->refresh(added);
        std::string name = operators::add_strip(edit, *media, added, {start, frames, wanted}, progress);
        return Changed(std::move(edit), std::move(name));
      },
      WithoutGil());
  module.def("move_strips", [](Edit edit, const std::vector<std::string> &strips, int frames, int channels) {
    kernel::move_strips(edit, strips, frames, channels);
    return edit;
  });
  module.def(
      "trim_strip",
      [](Edit edit, Media media, Text name, bool at_end, int frame, Watched progress) {
        const dna::Strip strip = edit.strips.at(name);
        media->refresh(strip);
        const auto footage = strip.path.empty() ? nullptr : media->footage(strip, progress);
        operators::trim_strip(edit, footage.get(), name,
                              at_end ? kernel::StripEnd::End : kernel::StripEnd::Start, frame);
        return edit;
      },
      WithoutGil());
  module.def("split_strip", [](Edit edit, Text strip, int frame) {
    std::string name = kernel::split_strip(edit, strip, frame);
    return Changed(std::move(edit), std::move(name));
  });
  module.def("duplicate_strip", [](Edit edit, Text strip) {
    std::string name = kernel::duplicate_strip(edit, strip);
    return Changed(std::move(edit), std::move(name));
  });
  module.def("rename_strip", [](Edit edit, Text strip, Text wanted) {
    std::string name = kernel::rename_strip(edit, strip, wanted);
    return Changed(std::move(edit), std::move(name));
  });
  module.def("close_gaps", [](Edit edit) {
    kernel::close_gaps(edit);
    return edit;
  });
}

void bind_depth(nb::module_ &module)
{
  module.def(
      "ease_cuts",
      [](Edit edit, Media media, std::optional<int> cut, int frames, Watched progress) {
        std::string summary = operators::ease_cuts(edit, media, {cut, frames}, progress);
        return Changed(std::move(edit), std::move(summary));
      },
      WithoutGil());
  module.def(
      "tweak_strip",
      [](Edit edit, Media media, Text name, float interocular, float convergence, int frame,
         Watched progress) {
        media->refresh(edit.strips.at(name));
        const auto footage = media->footage(edit.strips.at(name), progress);
        operators::tweak_strip(edit, *footage, name, {interocular, convergence}, frame);
        return edit;
      },
      WithoutGil());
  module.def(
      "save_tweak",
      [](Edit edit, Media media, Text name, int on_conflict, Watched progress) {
        operators::save_tweak(edit, *media, name, operators::OnConflict(on_conflict), progress);
        return edit;
      },
      WithoutGil());
}

} // namespace

void bind_edits(nb::module_ &module)
{
  bind_files(module);
  bind_strips(module);
  bind_depth(module);
}

} // namespace horopter::python
