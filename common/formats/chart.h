/// @file
/// Line charts, for demos.
#pragma once

#include <string>
#include <vector>

namespace cudalab {

struct Chart {
  struct Line {
    std::string name;  ///< Empty to leave it out of the key.
    std::vector<double> xs;
    std::vector<double> ys;
  };

  /// A shaded stretch of the x axis.
  struct Band {
    double from = 0;
    double to = 0;
  };

  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Line> lines;
  std::vector<Band> bands{};
  std::string band_label{};
};

/// The axes fit the lines. A point that is not finite, as a wrong answer may give, is left out.
std::string as_svg(const Chart& chart);

}  // namespace cudalab
