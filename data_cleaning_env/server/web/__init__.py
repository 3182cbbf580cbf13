"""The page at /web: its static files, and the calls that it makes."""

from data_cleaning_env.server.web import api, assets

ROUTES = (*assets.ROUTES, *api.ROUTES)
