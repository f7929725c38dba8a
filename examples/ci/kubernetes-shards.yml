# The claim "squall" is ReadWriteMany. It has the suites, their Wasm, and squall-fuzz.tgz installed by npm.
apiVersion: batch/v1
kind: Job
metadata:
  name: squall-shards
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 1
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
              shard=`expr "$JOB_COMPLETION_INDEX" + 1`
              rm -f "shards/$shard.json"
              node_modules/.bin/squall run --shard "$shard/4" --cases 2000 --workers 2 \
                --corpus corpus --no-save --json "shards/$shard.json"
              # A violation is for the merge to judge, and is no reason to run the shard again.
              case $? in 0 | 1 | 3) test -f "shards/$shard.json" ;; *) exit 1 ;; esac
