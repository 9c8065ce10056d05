"""Loads the checkout as `catenary`, whatever its folder is called."""

import importlib.util
import os
import sys
from pathlib import Path

from hypothesis import settings

ROOT = Path(__file__).parents[1]

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=150)
settings.register_profile("deep", deadline=None, database=None, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

spec = importlib.util.spec_from_file_location("catenary", ROOT / "__init__.py")
sys.modules["catenary"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["catenary"])
