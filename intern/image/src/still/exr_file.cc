#include "still/exr_file.hh"

#include "stored.hh"

#include <bit>

namespace horopter::image {
namespace {

/// The library reports on the thread of the call that failed.
thread_local std::string last_complaint;

exr_context_initializer_t initializer()
{
  exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
  settings.error_handler_fn = [](exr_const_context_t, exr_result_t, const char *message) {
    last_complaint = message;
  };
  return settings;
}

constexpr uint32_t exponent_shift = (127 - 15) << 23;
constexpr float least_normal_half = 0x1p-14f;

} // namespace

ExrFile::ExrFile(const Path &path) : name_(path)
{
  const exr_context_initializer_t settings = initializer();
  check(exr_start_read(&context_, path.c_str(), &settings));
}

ExrFile::ExrFile(const Path &path, const Path &name) : name_(name), is_writing_(true)
{
  const exr_context_initializer_t settings = initializer();
  check(exr_start_write(&context_, path.c_str(), EXR_WRITE_FILE_DIRECTLY, &settings));
}

ExrFile::~ExrFile()
{
  exr_finish(&context_);
}

void ExrFile::check(exr_result_t result) const
{
  if (result == EXR_ERR_SUCCESS) {
    return;
  }
  const std::string cause =
      last_complaint.empty() ? exr_get_default_error_message(result) : std::exchange(last_complaint, {});
  if (is_writing_) {
    throw Error("{}: cannot write: {}", name_, cause);
  }
  fail_as_damaged(name_, cause);
}

HOROPTER_WIDE_VECTORS void widen_halves(const uint8_t *halves, int count, float *__restrict out)
{
  for (int index = 0; index < count; index++) {
    uint16_t half = 0;
    std::memcpy(&half, halves + 2 * index, sizeof(half));
    const int32_t magnitude = half & 0x7fff;
    // Masks, because the compiler would make branches of conditions.
    const uint32_t is_special = -uint32_t(magnitude >= 0x7c00);
    const uint32_t is_subnormal = -uint32_t(magnitude < 0x400);
    const uint32_t normal = (magnitude << 13) + exponent_shift + (exponent_shift & is_special);
    const uint32_t bits =
        (normal & ~is_subnormal) | (std::bit_cast<uint32_t>(float(magnitude) * 0x1p-24f) & is_subnormal);
    out[index] = std::bit_cast<float>(bits | uint32_t(half & 0x8000) << 16);
  }
}

HOROPTER_WIDE_VECTORS void narrow_to_halves(const float *in, int count, uint16_t *halves)
{
  for (int index = 0; index < count; index++) {
    const float magnitude = std::min(std::abs(in[index]), 65504.0f);
    const auto bits = std::bit_cast<uint32_t>(magnitude);
    const uint32_t normal = (bits - exponent_shift + 0xfff + (bits >> 13 & 1)) >> 13;
    // Beside one half, a float's last place is worth the least subnormal half.
    const uint32_t subnormal = std::bit_cast<uint32_t>(magnitude + 0.5f) - std::bit_cast<uint32_t>(0.5f);
    const uint32_t half = magnitude < least_normal_half ? subnormal : magnitude <= 65504.0f ? normal : 0x7e00;
    halves[index] = uint16_t(half | (std::bit_cast<uint32_t>(in[index]) >> 16 & 0x8000));
  }
}

} // namespace horopter::image
