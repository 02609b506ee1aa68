#include "opencv.hh"

#include "base/parallel.hh"

#include <opencv2/calib3d.hpp>

namespace horopter::vision {

namespace {

/// With the same mean and contrast in both eyes, whatever their exposures.
cv::Mat to_bytes(Pixels grey)
{
  const cv::Mat floats(grey.size().y, grey.size().x, CV_32F, grey.samples().data());
  cv::Scalar mean, deviation;
  cv::meanStdDev(floats, mean, deviation);
  const double gain = 45.0 / std::max(deviation[0], 0.02);
  cv::Mat bytes;
  floats.convertTo(bytes, CV_8U, gain, 115.0 - gain * mean[0]);
  return bytes;
}

/// The right eye of a pair is the left eye of its mirror image, with the same parallax.
Pixels match_eye(const PerEye<cv::Mat> &bytes, Eye eye, int2 range)
{
  const int count = (range.y - range.x + 16) / 16 * 16;
  const int least = -range.y;
  // OpenCV leaves out the columns for which any of the range lies outside the picture.
  const int before = std::max(least + count, 0);
  const int after = std::max(-least, 0);
  const auto prepared = [&](const cv::Mat &picture) {
    cv::Mat turned, padded;
    if (eye == Eye::Right) {
      cv::flip(picture, turned, 1);
    }
    cv::copyMakeBorder(eye == Eye::Right ? turned : picture, padded, 0, 0, before, after,
                       cv::BORDER_REPLICATE);
    return padded;
  };

  constexpr int block = 3;
  const auto matcher = cv::StereoSGBM::create(least, count, block, 12 * block * block, 64 * block * block, -1,
                                              15, 5, 60, 2, cv::StereoSGBM::MODE_SGBM_3WAY);
  cv::Mat sixteenths;
  matcher->compute(prepared(bytes[eye]), prepared(bytes[other(eye)]), sixteenths);

  const int2 size(bytes.left.cols, bytes.left.rows);
  Pixels parallax(size, 1);
  for (int y = 0; y < size.y; y++) {
    const int16_t *found = sixteenths.ptr<int16_t>(y) + before;
    for (int x = 0; x < size.x; x++) {
      *parallax.at(eye == Eye::Left ? x : size.x - 1 - x, y) =
          found[x] < 16 * least ? unknown : found[x] / -16.0f;
    }
  }
  return parallax;
}

} // namespace

PerEye<Pixels> match_rows(const Pair &grey, int2 range)
{
  // Its own pool of threads would fight ours.
  [[maybe_unused]] static const bool single_threaded = (cv::setNumThreads(0), true);

  const int2 size = grey.left.size();
  const PerEye<cv::Mat> bytes{to_bytes(grey.left), to_bytes(grey.right)};
  PerEye<Pixels> found;
  parallel_for(2, [&](int index) { found[both_eyes[index]] = match_eye(bytes, both_eyes[index], range); });

  PerEye<Pixels> confirmed{Pixels(size, 1), Pixels(size, 1)};
  parallel_for(size.y, [&](int y) {
    for (const Eye eye : both_eyes) {
      const float *own = found[eye].row(y);
      const float *theirs = found[other(eye)].row(y);
      for (int x = 0; x < size.x; x++) {
        const float there = x + 0.5f - side(eye) * own[x];
        const bool agreed = there >= 0.0f && there < size.x && std::abs(theirs[int(there)] - own[x]) <= 1.0f;
        confirmed[eye].row(y)[x] = agreed ? own[x] : unknown;
      }
    }
  });
  return confirmed;
}

LinearFit::LinearFit(int unknowns)
    : unknowns_(unknowns), products_(size_t(unknowns) * unknowns), sums_(unknowns)
{
}

void LinearFit::add(std::span<const double> terms, double value, double weight)
{
  for (int i = 0; i < unknowns_; i++) {
    for (int j = 0; j < unknowns_; j++) {
      products_[i * unknowns_ + j] += weight * terms[i] * terms[j];
    }
    sums_[i] += weight * terms[i] * value;
  }
}

void LinearFit::prefer(int unknown, double value, double weight)
{
  products_[unknown * unknowns_ + unknown] += weight;
  sums_[unknown] += weight * value;
}

std::vector<double> LinearFit::solve() const
{
  cv::Mat solution;
  cv::solve(cv::Mat(products_).reshape(1, unknowns_), cv::Mat(sums_), solution, cv::DECOMP_SVD);
  return {solution.ptr<double>(), solution.ptr<double>() + unknowns_};
}

} // namespace horopter::vision
