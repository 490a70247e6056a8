// SYCL's attributes, which Clang does not know. Linking Attributes.cpp teaches them to its parser.
#pragma once

#include "ImageWriter.h"

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace pisycl {

/// The properties that the attributes of a kernel's function stand for. Reports bad arguments.
std::vector<ImageProperty> attributeProperties(clang::Sema& S, const clang::FunctionDecl& Function);

} // namespace pisycl
