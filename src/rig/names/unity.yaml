version: 1
slots:
  ThumbMetacarpal: "{side}ThumbProximal"
  ThumbProximal: "{side}ThumbIntermediate"
