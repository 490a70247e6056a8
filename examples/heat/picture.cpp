#include "picture.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

void write_picture(const std::string& path, const std::vector<float>& field, int side) {
  constexpr int steps = 5;
  constexpr float colors[steps + 1][3] = {{4, 4, 20},     {70, 15, 110},  {165, 45, 100},
                                          {235, 100, 40}, {250, 190, 40}, {255, 255, 215}};
  std::vector<unsigned char> pixels;
  for (float value : field) {
    const float position = std::clamp(value, 0.0f, 1.0f) * steps;
    const int step = std::min(static_cast<int>(position), steps - 1);
    for (int channel = 0; channel < 3; ++channel) {
      const float from = colors[step][channel], to = colors[step + 1][channel];
      pixels.push_back(from + (to - from) * (position - step));
    }
  }

  // stb's own file writer does not notice a full disk.
  std::ofstream file(path, std::ios::binary);
  const auto write = [](void* stream, void* bytes, int size) {
    static_cast<std::ofstream*>(stream)->write(static_cast<char*>(bytes), size);
  };
  const bool encoded = stbi_write_png_to_func(write, &file, side, side, 3, pixels.data(), 3 * side);
  file.close();
  if (!encoded || !file)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}
