#include "binding.hh"

#include "render/depth_survey.hh"

#include <nanobind/ndarray.h>

namespace horopter::python {

namespace {

using image::Image;
using operators::Conversion;

template<typename T> using ArrayOut = nb::ndarray<nb::numpy, const T, nb::ndim<3>>;
template<typename T> using ArrayIn = nb::ndarray<const T, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

/// Shares the buffer's samples, which is why it is read-only.
template<typename T> ArrayOut<T> to_array(const image::Buffer<T> &buffer, const image::Rect &window)
{
  const auto *kept = new image::Buffer<T>(buffer.over(window));
  const nb::capsule owner(kept, [](void *data) noexcept { delete static_cast<image::Buffer<T> *>(data); });
  return {kept->samples().data(),
          {size_t(window.size.y), size_t(window.size.x), size_t(kept->channels())},
          owner};
}

template<typename T> image::Buffer<T> to_buffer(const ArrayIn<T> &array)
{
  const size_t height = array.shape(0), width = array.shape(1);
  if (array.size() == 0 || std::max(width, height) > image::longest_side ||
      width * height > image::most_pixels) {
    throw UsageError("a picture cannot be {}x{}", width, height);
  }
  image::Buffer<T> buffer(int2(int(width), int(height)), int(array.shape(2)));
  std::copy_n(array.data(), array.size(), buffer.samples().data());
  return buffer;
}

Image mono(const image::Pixels &color)
{
  return {{.size = color.size()}, image::View{color}};
}

const image::View &view_of(const Image &picture, const std::string &eye)
{
  if (!eye.empty()) {
    return picture.eye(eye == "left" ? image::Eye::Left : image::Eye::Right);
  }
  if (picture.is_stereo()) {
    throw UsageError("the picture has two eyes: ask for the left or the right");
  }
  return picture.views().front();
}

void bind_image(nb::module_ &module)
{
  nb::class_<Image>(module, "Image")
      .def_static(
          "from_rgba", [](const ArrayIn<float> &rgba) { return mono(to_buffer(rgba)); }, WithoutGil())
      .def_static(
          "from_bytes",
          [](const ArrayIn<uint8_t> &bytes) { return mono(image::to_pixels(to_buffer(bytes))); },
          WithoutGil())
      .def("joined", [](const Image &left, const Image &right) { return image::join(left, right); })
      .def("shaped_like",
           [](Image picture, const Image &other) {
             picture.format.lens = other.format.lens;
             picture.format.pixel_aspect = other.format.pixel_aspect;
             return picture.is_stereo() || other.is_stereo()
                        ? picture
                        : Image(picture.format, picture.views()[0], other.eye_of(0));
           })
      .def("with_pass",
           [](Image picture, Text name, size_t index, const ArrayIn<float> &pixels) {
             picture.views()[index].passes[name] = {to_buffer(pixels)};
             return picture;
           })
      .def("size", [](const Image &picture) { return std::pair(picture.size().x, picture.size().y); })
      .def("eyes", [](const Image &picture) { return int(picture.eyes()); })
      .def("passes",
           [](const Image &picture) {
             return std::vector<std::string>(std::from_range, std::views::keys(picture.views()[0].passes));
           })
      .def("pixels",
           [](const Image &picture, Text eye, Text pass) {
             const image::View &view = view_of(picture, eye);
             const image::Pixels *pixels = pass.empty() ? &view.color : view.find(pass);
             if (pixels == nullptr) {
               throw Error("the picture has no pass called '{}'", pass);
             }
             return to_array(*pixels, picture.format.window());
           })
      .def("display",
           [](const Image &picture, Text eye, Text view, float exposure) {
             return to_array(image::to_bytes(view_of(picture, eye).color, picture.size(), {view, exposure}),
                             picture.format.window());
           })
      .def(
          "packed",
          [](const Image &picture, const Assignments &display) {
            return image::pack(picture, assigned<image::DisplaySettings>(display));
          },
          WithoutGil())
      .def(
          "unpacked",
          [](const Image &picture, const Assignments &display) {
            return image::unpack(picture, assigned<image::DisplaySettings>(display));
          },
          WithoutGil())
      .def("with_disparity", render::with_disparity, WithoutGil());
}

void bind_files(nb::module_ &module)
{
  module.def("is_picture", image::is_picture);
  nb::class_<image::Source>(module, "Source")
      .def_static(
          "open",
          [](const std::vector<Path> &files, const Assignments &settings) {
            return image::Source(files, assigned<image::SourceSettings>(settings));
          },
          WithoutGil())
      .def("frames", [](const image::Source &source) { return source.clip().frames; })
      .def("image", &image::Source::image, WithoutGil())
      .def("info", [](const image::Source &source) { return operators::picture_info(source).dump(); });

  nb::class_<image::Delivery>(module, "Delivery")
      .def("__init__",
           [](image::Delivery *delivery, const Path &output, const Assignments &settings, const Image &first,
              const std::vector<int> &frames, double frame_rate) {
             new (delivery) image::Delivery({output}, assigned<Conversion>(settings).output,
                                            {.format = first.format,
                                             .eyes = first.eyes(),
                                             .frames = frames,
                                             .frame_rate = frame_rate,
                                             .name = "the picture"});
           })
      .def(
          "write",
          [](image::Delivery &delivery, int frame, const Image &picture) { delivery.write(frame, picture); },
          WithoutGil())
      .def("finish", &image::Delivery::finish, WithoutGil());
}

} // namespace

void bind_images(nb::module_ &module)
{
  bind_image(module);
  bind_files(module);
}

} // namespace horopter::python
