"""The recipe in tables.py as one would write it in pandas: `python pandas_recipe.py IN OUT`."""

import sys

import pandas as pd

df = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
df["customer"] = df["customer"].str.strip().str.replace(r"\s+", " ", regex=True).str.title()
df["country"] = df["country"].str.strip().str.upper()
df["status"] = df["status"].replace({"shipd": "shipped", "N/A": ""})
df["phone"] = df["phone"].str.replace(r"[^0-9]+", "", regex=True)
price = pd.to_numeric(df["price"].str.replace(r"[$,]", "", regex=True))
df["price"] = price.map("{:.2f}".format)
dates = pd.to_datetime(df["ordered"], format="%d/%m/%Y", errors="coerce")
df["ordered"] = dates.dt.strftime("%Y-%m-%d").fillna(df["ordered"])
grams = df["weight"].str.endswith(" g")
df.loc[grams, "weight"] = (pd.to_numeric(df.loc[grams, "weight"].str[:-2]) / 1000).map("{:.3f}".format)
gaps = df["city"] == ""
usual = df[~gaps].groupby("postcode")["city"].agg(lambda cities: cities.mode().iloc[0])
df.loc[gaps, "city"] = df.loc[gaps, "postcode"].map(usual).fillna("")
gaps = df["total"] == ""
df.loc[gaps, "total"] = (pd.to_numeric(df.loc[gaps, "quantity"]) * price[gaps]).map("{:.2f}".format)
df.drop_duplicates().to_csv(sys.argv[2], index=False)
