/// @file
/// Molecules in PQR files, which give each atom's position, charge and radius.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cudalab {

struct PqrAtom {
  std::string name;                  ///< In lower case, such as "ca" or "1hb".
  std::array<double, 3> position{};  ///< In ångströms.
  double charge = 0;                 ///< In elementary charges.
  double radius = 0;                 ///< In ångströms.

  bool operator==(const PqrAtom&) const = default;
};

constexpr int kMaxPqrMegabytes = 16;

/// Reads the ATOM and HETATM lines, of the first model if there are several. The chain, an
/// insertion code and a closing element symbol are optional, and full columns may touch.
/// @throws Error, with `source` and the line's number, for a broken line; or if there is no atom,
/// or the file is a PDB or mmCIF file, which has no charges.
std::vector<PqrAtom> parse_pqr(std::string_view bytes, const std::string& source);

/// @throws Error as parse_pqr() does, or if the file is over #kMaxPqrMegabytes.
std::vector<PqrAtom> read_pqr(const std::filesystem::path& file);

}  // namespace cudalab
