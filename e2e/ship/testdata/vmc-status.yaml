crds: {install: false}
clusterProfiles: {enabled: true, access: true, namespace: inventory}
