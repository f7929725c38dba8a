# Apply this when squall-shards has ended, whether or not it succeeded. It completes only if everything held.
apiVersion: batch/v1
kind: Job
metadata:
  name: squall-merge
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      volumes:
        - name: project
          persistentVolumeClaim:
            claimName: squall
      containers:
        - name: squall
          image: node:20-slim
          workingDir: /project
          volumeMounts:
            - name: project
              mountPath: /project
          command:
            - sh
            - -c
            - |
              # Moved away, so that none of them can stand in for a missing shard of the next run.
              rm -rf merged-shards && mv shards merged-shards &&
                node_modules/.bin/squall merge merged-shards --corpus corpus --json report.json --html report.html
