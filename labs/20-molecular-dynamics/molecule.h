// A molecule as the tables that the lab's functions take.
#pragma once

#include <algorithm>
#include <span>

#include "common/formats/matrix.h"
#include "common/formats/pqr.h"

using Molecule = std::span<const cudalab::PqrAtom>;

constexpr const char* kLysozymeFile = "lysozyme_2LZT.pqr";

/// A row of x, y, z and charge for each atom.
inline cudalab::Matrix atom_table(Molecule molecule) {
  cudalab::Matrix table(static_cast<int>(molecule.size()), 4);
  for (int i = 0; i < table.rows; ++i) {
    for (int axis = 0; axis < 3; ++axis) table(i, axis) = molecule[i].position[axis];
    table(i, 3) = molecule[i].charge;
  }
  return table;
}

/// PQR files give no masses, so the first letter of a name is taken for the element. Any element
/// that is not listed weighs as much as carbon.
inline float mass_of(const cudalab::PqrAtom& atom) {
  const std::size_t letter = atom.name.find_first_not_of("0123456789");
  switch (letter == std::string::npos ? 'c' : atom.name[letter]) {
    case 'h':
      return 1.008F;
    case 'n':
      return 14.007F;
    case 'o':
      return 15.999F;
    case 'p':
      return 30.974F;
    case 's':
      return 32.06F;
    default:
      return 12.011F;
  }
}

inline cudalab::Matrix mass_table(Molecule molecule) {
  cudalab::Matrix table(1, static_cast<int>(molecule.size()));
  std::ranges::transform(molecule, table.cells.begin(), mass_of);
  return table;
}
