#pragma once

#include <string>
#include <vector>

/// Writes a square field of values from 0 (dark) to 1 (bright) as a PNG. Throws if it cannot.
void write_picture(const std::string& path, const std::vector<float>& field, int side);
