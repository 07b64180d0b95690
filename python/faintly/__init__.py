"""Find faint objects in noisy images and video from a few examples."""

import lazy_loader

# Names are listed in __init__.pyi, and their libraries load when first needed.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
