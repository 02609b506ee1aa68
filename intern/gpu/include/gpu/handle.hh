#pragma once

#include <utility>

namespace horopter::gpu {

/// Owns the name of an OpenGL object. Zero is none.
class Handle {
public:
  using Release = void (*)(unsigned);

  Handle() = default;
  Handle(unsigned name, Release release) : name_(name), release_(release) {}
  Handle(Handle &&other) noexcept : name_(std::exchange(other.name_, 0)), release_(other.release_) {}
  Handle &operator=(Handle &&other) noexcept
  {
    std::swap(name_, other.name_);
    std::swap(release_, other.release_);
    return *this;
  }
  ~Handle()
  {
    if (name_ != 0) {
      release_(name_);
    }
  }

  unsigned name() const { return name_; }

private:
  unsigned name_ = 0;
  Release release_ = nullptr;
};

} // namespace horopter::gpu
