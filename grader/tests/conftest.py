def pytest_collection_modifyitems(items):
    """Files with slow tests go first, so that no core is idle while the last of them runs."""
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow_files)
