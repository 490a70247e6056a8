#include "ImageWriter.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/xxhash.h>
#include <pi/image.h>

#include <cstring>

using namespace llvm;

namespace pisycl {

std::string writeImage(std::vector<ImageEntry> Entries) {
  sort(Entries, [](const ImageEntry& A, const ImageEntry& B) { return A.Name < B.Name; });

  std::string Image(sizeof(pi_image_header), '\0');
  const auto Append = [&](StringRef Bytes) {
    Image.resize(alignTo(Image.size(), 8));
    const pi_image_span Span{static_cast<uint32_t>(Image.size()),
                             static_cast<uint32_t>(Bytes.size())};
    Image += Bytes;
    return Span;
  };
  const auto AppendArray = [&](const auto& Values) { return Append(asBytes(ArrayRef(Values))); };

  std::vector<pi_image_binary> Binaries;
  std::vector<pi_image_symbol> Symbols;
  for (const auto& [Index, Entry] : enumerate(Entries)) {
    std::vector<pi_image_span> Imports;
    for (const std::string& Import : Entry.Imports) Imports.push_back(Append(Import));
    std::vector<pi_image_property> Properties;
    for (const ImageProperty& Property : Entry.Properties)
      Properties.push_back({Append(Property.Name), Append(Property.Value), Property.Type});

    const XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Entry.Binary));
    Binaries.push_back({Append(Entry.Binary), AppendArray(Imports), {Hash.low64, Hash.high64}});
    Symbols.push_back({Append(Entry.Name), AppendArray(Properties), static_cast<uint32_t>(Index)});
  }

  pi_image_header Header{};
  std::memcpy(Header.magic, PI_IMAGE_MAGIC, sizeof Header.magic);
  Header.version = PI_IMAGE_VERSION;
  Header.binaries = AppendArray(Binaries);
  Header.symbols = AppendArray(Symbols);
  if (!isUInt<32>(Image.size()))
    reportFatalUsageError("the device code of this file exceeds 4 GiB");
  Header.size = Image.size();
  std::memcpy(Image.data(), &Header, sizeof Header);
  return Image;
}

} // namespace pisycl
