"""Using the assets panel."""

from PySide6.QtCore import QPoint


def show_assets(designer):
    designer.click(designer.window.sidebar.assets_tab)
    return designer.window.assets


def row_point(designer, asset, clip=None, button=False):
    browser = show_assets(designer).browser
    row = next(row for row in browser.rows if (row.listed.name, row.clip) == (asset, clip))
    browser.scrollToItem(row)
    area = browser.visualItemRect(row)
    return browser.viewport().mapTo(designer.window, QPoint(area.right() - 12 if button else 90, area.center().y()))


def show_details(designer, asset):
    if details := show_assets(designer).details:
        designer.click(details.back)
    designer.click(row_point(designer, asset, button=True))
    return designer.window.assets.details
