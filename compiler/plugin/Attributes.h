// SYCL's attributes, which Clang does not know. Linking Attributes.cpp teaches them to its parser.
#pragma once

#include "ImageWriter.h"

namespace clang {
class FunctionDecl;
}

namespace pisycl {

/// The properties that the attributes of a kernel's function stand for. Reports bad arguments.
std::vector<ImageProperty> attributeProperties(const clang::FunctionDecl& Function);

} // namespace pisycl
