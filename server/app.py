"""`uvicorn server.app:app` and `python -m server.app`."""

from data_cleaning_env.server import launch
from data_cleaning_env.server.app import build_app

app = build_app()


def main() -> None:
    launch.main()


if __name__ == "__main__":
    main()
