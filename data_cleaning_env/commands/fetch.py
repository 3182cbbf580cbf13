"""`data-cleaning fetch`: download the public pairs."""

import os
import sys
from argparse import ArgumentParser, Namespace

from data_cleaning_env.errors import BadRequest, Refusal, clip, listing, quoted
from data_cleaning_env.tasks.pairs import DATA_DIR, FILES, PAIRS, data_dir

BASE_URL = "DATA_CLEANING_DATA_URL"
UPSTREAM = "https://github.com/LUH-DBS/Matelda/raw/d180052c80614c57831a42950550d47b00eb513f/datasets"
# The SHA-256 of each pair's dirty and clean copy.
CHECKSUMS = {
    "hospital": (
        "dbc5575b915fe8b5e0ac6dc6172f38ba91e611fdb76d09a8f4a81cb7ea9925ac",
        "ea3ee44998455c0b491750c348509de176c758a3bbf58e4530c0a136bb248b4b",
    ),
    "beers": (
        "7110bf4931a9445a1675e544d6c996817c739136239f8a2b02e088c7ec0a1f68",
        "373227df59ad197e154dd5149125789e415019535c7223355e9486ee1b3b93de",
    ),
    "flights": (
        "1b5c1afa10aa0e7c20fd7e14d05c56772715b2771aa0f5fa67ed1709e1eecd46",
        "0acfcfd8985b06fdd363965c9e8d9522c43e7589a93d79ae7dc311e1c37fdf3b",
    ),
    "sat_results": (
        "027b4a37788bfe39dd55fffcf6378d9f7657972ba8b649697e679573cfbe824f",
        "9c4b065a71513134476d74bb38bfa9be81e2c130e1f5d5a0900a16f821f7f594",
    ),
    "ev_stations": (
        "728b7548a6efa967c7300fb382e4dbfe184925606651f3620cd5321b254126f2",
        "484fddbe292bffdaa2c1da08fc637bb8b38756f6435f1dd712a0cb6c11fc98bb",
    ),
    "zip_lookup": (
        "04e86136972933108c0f473be70d10977bc0abcc4e502937a285f092d4c63ac2",
        "dd5927e949073f0e27242d0bfc4378444f2d183cf32fa90d902bde143ff794ff",
    ),
    "grocery_stores": (
        "19355e2a34414aeef77a01ddf023af349f6e1d85aaa6570875209510e636ebd3",
        "039d1c314de275fb790e2c68b8660c81d5d48bb8b72cf8e0028a234691d5a728",
    ),
    "alcohol_survey": (
        "00cb675e642ea0aad8ccaad118d12d4a66e8bfe450f73d0666ac9c2eb94c4b30",
        "1e3b31d823e38e3fc41dea8314d32a565078a93f16ca51ca0acd0ca8b1364885",
    ),
    "mrsa_hospitals": (
        "fe04194f779b516ab4d53f6b1030311c5c1e56e159a8072dbfce098772f75eb2",
        "a9c566680bd96879bad746861c38f31abb7945c0b7270a0a74f65c201918b3d4",
    ),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="*", help=f"any of {listing(PAIRS)} (default: all)")
    parser.epilog = f"{DATA_DIR} sets the folder, and {BASE_URL} a mirror of {UPSTREAM}"


def run(args: Namespace) -> int:
    if unknown := [name for name in args.names if name not in PAIRS]:
        raise BadRequest(f"Unknown pair {quoted(unknown[0])}. Valid names: {listing(PAIRS)}.")
    from pooch.core import retrieve
    from pooch.utils import get_logger

    get_logger().setLevel("WARNING")
    base, folder = (os.environ.get(BASE_URL) or UPSTREAM).rstrip("/"), data_dir()
    for name in args.names or PAIRS:
        for file, checksum in zip(FILES, CHECKSUMS[name], strict=True):
            url = f"{base}/{PAIRS[name].upstream}/{file}"
            try:
                retrieve(url, checksum, file, folder / name, progressbar=True)
            except (OSError, ValueError) as error:
                raise Refusal(f"Could not fetch {name}/{file}: {clip(str(error), 400)}") from None
        print(f"{name} is in {folder / name}, and its checksums match.", file=sys.stderr)
    return 0
