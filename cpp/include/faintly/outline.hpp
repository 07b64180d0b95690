#pragma once

#include "faintly/outline_edges.hpp"
#include "faintly/outline_geometry.hpp"
#include "faintly/outline_maps.hpp"
#include "faintly/outlines.hpp"
