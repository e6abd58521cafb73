certManager: {enabled: true}
rules: {overlap: deny}
