"""Programs that put the C ABI under strain, and the small model that they run on."""
