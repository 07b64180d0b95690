#pragma once

#include "faintly/outlines.hpp"
