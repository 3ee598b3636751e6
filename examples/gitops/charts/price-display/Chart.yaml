apiVersion: v2
name: price-display
description: Drives the price labels on the shelves of each shop
version: 1.0.0
appVersion: 3.1.0
