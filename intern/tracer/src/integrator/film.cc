#include "integrator/film.hh"

namespace horopter::tracer {

Film::Film(const Job &job, int light_layers)
    : light_layers_(light_layers), layers_(light_layers + job.settings.transparent_background)
{
  const size_t pixels = size_t(job.raster.size.x) * job.raster.size.y;
  sums_.resize(pixels * layers_);
  mirrored_.resize(pixels);
  first_looks.resize(job.passes ? pixels : 0);
  denoiser_looks.resize(job.settings.denoise ? pixels : 0);
}

float4 Film::color(size_t pixel) const
{
  const auto mean = [&](int layer) {
    const Sum &sum = sums_[pixel * layers_ + layer];
    return sum[3] > 0 ? float3(float(sum[0]), float(sum[1]), float(sum[2])) / float(sum[3]) : float3(0.0f);
  };
  float3 light = mirrored_[pixel].light / std::max(mirrored_[pixel].paths, 1.0f);
  for (int layer = 0; layer < light_layers_; layer++) {
    light += mean(layer);
  }
  return {light.x, light.y, light.z, has_coverage() ? mean(light_layers_).x : 1.0f};
}

} // namespace horopter::tracer
