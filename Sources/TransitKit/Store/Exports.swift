// One import gives a client the model too.
@_exported import TransitCore
