#include "base/error.hh"
#include "base/parallel.hh"
#include "tracer/tracer.hh"

#include <OpenImageDenoise/oidn.hpp>

#include <mutex>

namespace horopter::tracer {

namespace {

/// Setting up the network takes a while, so it is kept for the next picture of the same size.
struct Network {
  Network() : device(oidn::newDevice(oidn::DeviceType::CPU))
  {
    device.set("setAffinity", false);
    device.set("numThreads", thread_count());
    device.commit();
    check();
    filter = device.newFilter("RT");
    filter.set("hdr", true);
    filter.set("maxMemoryMB", 1024);
  }

  void check()
  {
    const char *message = nullptr;
    const oidn::Error error = device.getError(message);
    if (error == oidn::Error::Cancelled) {
      throw Cancelled();
    }
    if (error != oidn::Error::None) {
      throw Error("the denoiser failed: {}", message);
    }
  }

  oidn::DeviceRef device;
  oidn::FilterRef filter;
  std::mutex mutex;
};

bool report_progress(void *context, double done)
{
  const Progress &progress = *static_cast<const Progress *>(context);
  progress.set(done);
  return !progress.is_cancelled();
}

} // namespace

void denoise(int2 size, std::vector<float4> &color, const std::vector<float3> &albedo,
             const std::vector<float3> &normal, const Progress &progress)
{
  // Never destroyed: by then the library's own threads and modules may be gone.
  static Network &network = *new Network();
  const std::scoped_lock lock(network.mutex);
  oidn::FilterRef &filter = network.filter;
  const auto set_guide = [&](const char *name, const std::vector<float3> &guide, bool is_used) {
    if (is_used) {
      filter.setImage(name, const_cast<float3 *>(guide.data()), oidn::Format::Float3, size.x, size.y);
    }
    else {
      filter.unsetImage(name);
    }
  };
  for (const char *name : {"color", "output"}) {
    filter.setImage(name, color.data(), oidn::Format::Float3, size.x, size.y, 0, sizeof(float4));
  }
  set_guide("albedo", albedo, !albedo.empty());
  set_guide("normal", normal, !albedo.empty() && !normal.empty());
  filter.setProgressMonitorFunction(report_progress, const_cast<Progress *>(&progress));

  // The network tints what should stay empty: outside a fisheye's circle, or a transparent background.
  const auto has_nothing = [&](int x, int y) {
    const size_t pixel = size_t(std::clamp(y, 0, size.y - 1)) * size.x + std::clamp(x, 0, size.x - 1);
    return xyz(color[pixel]) == float3(0.0f) &&
           (color[pixel].w == 0.0f || (!albedo.empty() && albedo[pixel] == float3(0.0f)));
  };
  std::vector<bool> is_empty(color.size());
  for (int y = 0; y < size.y; y++) {
    for (int x = 0; x < size.x; x++) {
      // A lone dark pixel is noise.
      is_empty[size_t(y) * size.x + x] =
          has_nothing(x, y) &&
          has_nothing(x - 1, y) + has_nothing(x + 1, y) + has_nothing(x, y - 1) + has_nothing(x, y + 1) >= 2;
    }
  }
  filter.commit();
  filter.execute();
  network.check();
  for (size_t pixel = 0; pixel < color.size(); pixel++) {
    if (is_empty[pixel]) {
      color[pixel] = {0.0f, 0.0f, 0.0f, color[pixel].w};
    }
  }
}

} // namespace horopter::tracer
